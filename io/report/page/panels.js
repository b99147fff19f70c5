// Networks in panels that zoom and move together.
import * as d3 from "./d3.js";
import { panelGrid } from "./figure.js";
import { NOTICE_HEIGHT, TITLE_HEIGHT, addGraph, graphFrame, linkKeys } from "./graph.js";
import { layerKeys, partKeys } from "./legend.js";

export const LEAST_PANEL_WIDTH = 320;
const MOST_ZOOM = 40;

function panelHeight({ nodes, layout }, { width, columns }) {
  const p = nodes.length;
  const alone = Math.min(820, 300 + 55 * Math.sqrt(p), p > 20 ? 1.6 * width : width);
  const beside = p > 20 ? width * (p > 40 ? 1.25 : 1) : Math.min(340, 0.9 * width);
  // Without links the panel is a list of names.
  const listing = layout.points?.length === 0 ? 40 + (3400 * p) / width : Infinity;
  return Math.round(Math.min(columns === 1 ? alone : beside, listing));
}

/** A plain wheel and a single finger scroll the page, until the reader has zoomed in. */
function movesPanel(event, transform) {
  if (event.type === "wheel") return event.ctrlKey || event.metaKey;
  return !event.button && (event.touches?.length !== 1 || transform.k > 1);
}

/**
 * Fills a figure with a panel for each content. `marks` holds the nodes `found`, the one of them to
 * `follow`, and whether to print the links' `values`. Call `update` after changing it.
 */
export function drawPanels(figure, model, contents, marks) {
  const grid = panelGrid(figure.width, contents.length, LEAST_PANEL_WIDTH);
  const frame = graphFrame(model, grid.width, panelHeight(model, grid));
  const pitch = TITLE_HEIGHT + frame.height + NOTICE_HEIGHT;
  const graphs = contents.map((_, i) => addGraph(figure.svg, frame, ...grid.corner(i, pitch)));
  figure.finish(
    grid.rows * pitch - 8,
    model.edges.length > 0 ? linkKeys(frame, model.links) : [],
    [...layerKeys(model), ...partKeys(model)],
    contents.flatMap((content) => content.keys?.(figure.width) ?? []),
  );

  let [transform, pending] = [d3.zoomIdentity, 0];
  const redraw = () => graphs.forEach((graph, i) => graph.draw(contents[i], transform, marks));
  const bounds = [
    [0, 0],
    [frame.width, frame.height],
  ];
  const zoom = d3
    .zoom()
    .extent(bounds)
    .translateExtent(bounds)
    .scaleExtent([1, MOST_ZOOM])
    .filter((event) => movesPanel(event, transform))
    .on("zoom", (event) => {
      if (event.transform === transform) return;
      // Once the reader has moved the view, it no longer goes back to what was found.
      if (event.sourceEvent) marks.follow = null;
      transform = event.transform;
      for (const { surface } of graphs) surface.call(zoom.transform, transform);
      cancelAnimationFrame(pending);
      pending = requestAnimationFrame(redraw);
    });
  for (const { surface } of graphs) surface.call(zoom);
  const apply = (...action) => graphs[0].surface.call(...action);
  const follow = () =>
    marks.follow == null || apply(zoom.translateTo, ...frame.points[marks.follow]);
  redraw();
  return {
    reset: () => apply(zoom.transform, d3.zoomIdentity),
    zoomBy(factor) {
      apply(zoom.scaleBy, factor);
      follow();
    },
    /** Moves the view by a number of pixels. */
    panBy(dx, dy) {
      marks.follow = null;
      apply(zoom.translateBy, -dx / transform.k, -dy / transform.k);
    },
    update() {
      follow();
      redraw();
    },
  };
}
