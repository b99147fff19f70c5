// One process runs every test, so that the browsers start once and results are shared.
import "./results.js";
import "./figures.js";
import "./finding.js";
import "./levels.js";
import "./layers.js";
import "./statistics.js";
import "./thousands.js";
import "./words.js";
