import pandas as pd
import pytest

import precisio


def test_a_map_may_be_a_table_pairs_or_sets_and_several_have_names(table):
    v = list(table)
    pairs = [(v[0], v[1]), (v[0], v[2]), (v[1], v[2])]
    forms = [pd.DataFrame(pairs), pairs, {"set": set(v[:3])}]
    fits = [precisio.network(table, reference=form, draws=50) for form in forms]
    assert all(fit.edges.equals(fits[0].edges) for fit in fits)
    informed = precisio.network(table, reference={"near": pairs, "far": [v[::5]]}, draws=100)
    assert list(informed.knowledge["name"]) == ["near", "far"]
    assert list(informed.edges["known"]) == list(informed.edges["target"].isin(v[1:3]))


@pytest.mark.parametrize("names", [[f"s{i}" for i in range(400)], list(range(1000, 1400))])
def test_a_dict_of_tables_is_joined_on_their_indexes(table, fit, names):
    rows = table.set_axis(names)
    layers = {"blood": rows.iloc[:380, :3], "urine": rows.iloc[:9:-1, 3:]}
    joined = precisio.network(layers, draws=100)
    assert list(joined.nodes["layer"]) == ["blood"] * 3 + ["urine"] * 3
    assert joined.summary["n"] == 400
    assert joined.network.iloc[2, 3] == pytest.approx(fit.network.iloc[2, 3], abs=0.05)
    assert len(precisio.predict(joined, layers).scores) == 400
    assert "urine" in [text.get_text() for text in joined.plot().get_legend().get_texts()]
    with pytest.raises(precisio.InputError, match="must name a column"):
        precisio.network(layers, group=[0, 1] * 200)
