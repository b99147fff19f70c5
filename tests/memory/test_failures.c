/* A failed allocation in any verb, reader or writer is reported, and neither crashes nor leaks. */
#include <stdio.h>

#include "base/value.h"
#include "memory/faults.h"
#include "support/scratch.h"
#include "support/tables.h"

#define SHORT "chains=2 warmup=4 draws=8 "

typedef struct call {
    const char *verb;
    const precisio_value *input, *options;
} call;

static precisio_status run(const void *argument)
{
    const call *c = argument;
    precisio_value *result = NULL;
    const precisio_status status =
        precisio_run(c->verb, c->input, c->options, NULL, &result, context.error);
    precisio_value_free(result);
    return status;
}

static void check_options(const char *verb, const precisio_value *input, precisio_value *options)
{
    precisio_value_add_text(options, "threads", "1");
    fail_each_allocation(verb, run, &(call){verb, input, options});
}

static void check_verb(const char *verb, const precisio_value *input, const char *words)
{
    check_options(verb, input, test_options(words));
}

TEST(simulate)
{
    check_verb("simulate", NULL, "model=random p=6 n=5 groups=2 removed=1 missing=0.1");
}

TEST(solve)
{
    precisio_value *list = test_keep(precisio_value_new(PRECISIO_LIST));
    prc_value_add_matrix(list, NULL, 3, (double[]){1, 0.5, 0.3, 0.5, 1, 0.4, 0.3, 0.4, 1}, NULL);
    check_verb("solve", list, "lambda=0.1");
    prc_value_add_matrix(list, NULL, 3, (double[]){1, 0.2, 0.1, 0.2, 1, 0.6, 0.1, 0.6, 1}, NULL);
    check_verb("solve", list, "lambda=0.1 fuse=0.05 weights=1,2");
}

TEST(sample)
{
    const precisio_value *table = scratch_table("p=5 n=30 groups=2 missing=0.05");
    check_verb("sample", table, SHORT "adjust=group transform=rank drop=V5 save-draws");
    check_verb("sample", scratch_table("p=3 n=30"), SHORT "prior=fiedler blocks=2 delta=10");
}

TEST(awkward_tables)
{
    precisio_value *table;
    assert_ok(table_read("s,A,B,C,D,E,F,G\ng,u,U,u,u,u,u,v\na,1,5,2,9,4,6,1\na,7,1,0,2,3,-99,1\n"
                         "b,3,8,6,1,5,2,1\nk,1,1,1,1,1,1,1\n",
                         "", &table));
    check_verb("sample", table, SHORT "transpose na=-99 relative where=g=u group=g");
    assert_ok(table_read("a,b\n2,1\n1,3\n", "", &table));
    check_verb("sample", table, SHORT "covariance n=20");
}

TEST(inspect)
{
    precisio_value *table = table_of_chains(12, 5, 1), *columns, *options = test_options("");
    for (int i = 0; i < 12; i++) {
        table_column(table, 2)[i] = -table_column(table, 0)[i] - table_column(table, 1)[i];
        table_column(table, 3)[i] = i < 3 ? -99 : table_column(table, 3)[i];
    }
    table_add_cycle(table, "id", "a|a|a|b|b|b|c|c|c|d|d|d");
    table_add_cycle(table, "day", "1|2|3");
    assert_ok(table_read("name,kind\nv5,continuous\n", "", &columns));
    precisio_value_add_copy(options, "columns", columns);
    check_options("inspect", table, options);
    table = table_of_chains(18, 1, 1);
    table_add_cycle(table, "id", "a|a|a|b|b|b|c|c|c|d|d|d|e|e|e|f|f|f");
    table_add_cycle(table, "item", "x|y|z");
    check_verb("inspect", table, "");
}

TEST(network)
{
    const precisio_value *table = scratch_table("p=4 n=40");
    check_verb("network", table, SHORT "rule=all");
    precisio_value *options = test_options("");
    precisio_value_add_copy(options, "from-draws",
                            test_at(test_run("sample", table, "draws=20 save-draws"), "draws"));
    check_options("network", NULL, options);
}

TEST(categories_weights_and_subsamples)
{
    precisio_value *table = scratch_table("p=2 n=30");
    table_add_cycle(table, "c", "a|b|c|NA");
    table_add_cycle(table, "d", "a|b|c");
    table_add_cycle(table, "w", "1|2");
    check_verb("network", table, SHORT "nominal=c,d weights=w");
    check_verb("stability", scratch_table("p=2 n=6"), SHORT "subsamples=10");
}

TEST(layers_and_maps)
{
    precisio_value *layers = test_keep(precisio_value_new(PRECISIO_RECORD)), *table;
    precisio_value *options = test_options(SHORT),
                   *maps = prc_value_branch(options, "reference", PRECISIO_LIST);
    const char *const texts[] = {
        "id,g,x,y\na,u,1.5,2\nb,u,0.5,7\nc,v,4.1,3\nd,v,2.2,5\ne,v,3.3,1\nf,u,9,4.5\n",
        "id,g,x,z\nb,u,3.5,1\na,u,1.2,4\nc,v,0.1,9\nd,v,6.2,2\ne,v,2.3,8\nh,u,4,3.5\n",
        "name,set\nx,1\nz,1\n", ",y,z\ny,0,1\nz,1,0\n"};
    for (int k = 0; k < 4; k++) {
        assert_ok(table_read(texts[k], "", &table));
        precisio_value_add_copy(k < 2 ? layers : maps, NULL, table);
    }
    check_options("network", layers, options);
}

TEST(blocks)
{
    check_verb("blocks", scratch_table("p=4 n=40 blocks=2"), SHORT "path");
}

TEST(compare)
{
    const precisio_value *table = scratch_table("p=3 n=40 groups=2 flipped=1");
    check_verb("compare", table, SHORT "group=group shuffles=2");
    check_verb("compare", table, SHORT "group=group shuffles=2 method=fused");
    check_verb("compare", table, SHORT "group=group shuffles=2 method=tied");
}

TEST(analyze)
{
    check_verb("analyze", scratch_table("p=3 n=40 groups=2"), SHORT "group=group shuffles=2");
}

TEST(series)
{
    const char *design = "p=2 n=5 subjects=4 groups=2 autoregression=0.3 missing=0.1";
    const char *words =
        SHORT "group=group subject=subject time=time level=within shuffles=0 no-checks";
    precisio_value *table = scratch_table(design),
                   *input = test_keep(precisio_value_new(PRECISIO_LIST));
    test_at(table, "time")->numbers[4] = 6;
    check_verb("simulate", NULL, design);
    check_verb("compare", table, words);
    precisio_value_add_copy(input, NULL, test_run("compare", table, words));
    precisio_value_add_copy(input, NULL, table);
    check_verb("predict", input, "");
    check_verb("simulate", input->items[0], "n=2 subjects=2");
}

static precisio_status read_result(const void *folder)
{
    precisio_value *result = NULL;
    const precisio_status status = precisio_read_result(folder, &result, context.error);
    precisio_value_free(result);
    return status;
}

TEST(predict)
{
    precisio_value *table = scratch_table("p=3 n=30 groups=2 missing=0.05"), *edges;
    table_add_cycle(table, "site", "a|b|c");
    const char *words = SHORT "group=group adjust=site transform=rank";
    check_verb("network", table, words);
    precisio_value *fit = test_run("network", table, words);
    precisio_value *input = test_keep(precisio_value_new(PRECISIO_LIST));
    precisio_value_add_copy(input, NULL, fit);
    precisio_value_add_copy(input, NULL, table);
    check_verb("predict", input, "");
    check_verb("simulate", fit, "n=3");
    assert_ok(table_read("source,target,pcor\na,b,0.3\n", "", &edges));
    check_verb("simulate", edges, "n=3");
    scratch_enter();
    assert_ok(precisio_result_write(fit, ".", context.error));
    fail_each_allocation("result", read_result, ".");
}

static precisio_status read_file(const void *argument)
{
    const char *path = argument;
    precisio_value *value = NULL;
    precisio_error *error = context.error;
    const precisio_status status =
        strstr(path, "matrix")  ? precisio_read_matrix(path, &value, error)
        : strstr(path, "names") ? precisio_read_names(path, &value, error)
        : strstr(path, "draws") ? precisio_read_draws(path, &value, error)
                                : precisio_read_table(path, NULL, &value, error);
    precisio_value_free(value);
    return status;
}

TEST(readers)
{
    scratch_enter();
    scratch_put("table", "A title\nid;x;y\n\"a\";1,5;2\nb;NA;3\nc;2,5;<LOD\n");
    scratch_put("matrix", ",a,b\na,1,0.5\nb,0.5,1\n");
    scratch_put("names", "a\nb\n");
    precisio_value *result = test_keep(precisio_value_new(PRECISIO_RECORD));
    prc_value_branch(result, "summary", PRECISIO_RECORD);
    precisio_value_add_view(result, "draws", 3, (size_t[]){1, 2, 2}, (double[]){1, 0, 0, 1});
    assert_ok(precisio_result_write(result, ".", context.error));
    const char *const paths[] = {"table", "matrix", "names", "draws.npy"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        fail_each_allocation(paths[i], read_file, paths[i]);
    }
}

static precisio_status describe(const void *result)
{
    precisio_value *text = NULL;
    const precisio_status status = precisio_result_describe(result, &text, context.error);
    precisio_value_free(text);
    return status;
}

static precisio_status write_again(const void *result)
{
    return precisio_result_write(result, "out", context.error);
}

TEST(writers)
{
    scratch_enter();
    const precisio_value *result =
        test_run("network", scratch_table("p=3 n=40 groups=2"), SHORT "group=group save-draws");
    assert_ok(write_again(result));
    const char *before = scratch_list("out");
    fail_each_allocation("write", write_again, result);
    assert_string_equal(scratch_list("out"), before);
    fail_each_allocation("describe", describe, result);
}

RUN_TESTS(CASE(simulate), CASE(solve), CASE(sample), CASE(awkward_tables), CASE(inspect),
          CASE(network), CASE(categories_weights_and_subsamples), CASE(layers_and_maps),
          CASE(blocks), CASE(compare), CASE(analyze), CASE(series), CASE(predict), CASE(readers),
          CASE(writers))
