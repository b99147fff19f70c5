#include "cli/topics.h"

#include <stdio.h>
#include <string.h>

#define NETWORK_FILES "edges.csv", "nodes.csv", "network.graphml", "precision", "pcor"
#define TABLE_FILES "columns.csv", "rows.csv"

const char CLI_TAGLINE[] = "networks of direct dependence, by Bayesian Gaussian graphical models";

const char CLI_TABLES[] =
    "A TABLE is a CSV, tab-separated, Excel, SPSS or Stata file with one sample in each row, under "
    "a header; - is standard input. Text columns and identifiers are left out, and the result "
    "names them. Several tables are layers, joined on their samples' names.";

const char CLI_EXIT_STATUSES[] =
    "0 when done; 2 for bad usage or input; 3 when the run reached its cap before it converged "
    "(the result is written and marked); 1 for any other failure, or an interrupt.";

const precisio_option CLI_OUTPUT_OPTION = {
    .name = "output",
    .kind = PRECISIO_OPTION_TEXT,
    .argument = "DIR",
    .help = "the folder to write into; an earlier result there is replaced, other files are kept"};

static const cli_topic TOPICS[] = {
    {"analyze",
     "TABLE",
     1,
     "Finds the network and its independent blocks and, with --group, the differences between "
     "groups. It needs no tuning: start here, then open report.html.",
     "precisio analyze examples/wine.csv --group cultivar -o fit",
     {NETWORK_FILES, TABLE_FILES, "report.html"},
     false},
    {"inspect",
     "TABLE",
     1,
     "Says how the table would be read, with no fit: what each column is, which rows are left out, "
     "and what would be refused. Edit its columns.csv and give that to --columns to overrule it.",
     "precisio inspect examples/wine.csv -o out",
     {TABLE_FILES, "doubts.csv", "summary.json"},
     false},
    {"network",
     "TABLE",
     1,
     "Finds the edges that the data support, at a stated false discovery rate, and a sparse "
     "precision matrix. With --group, each group gets a separate network. --from-draws takes "
     "another sampler's draws in place of a table.",
     "precisio network examples/wine.csv --adjust cultivar -o out",
     {NETWORK_FILES, TABLE_FILES, "report.html", "path.csv"},
     false},
    {"blocks",
     "TABLE",
     1,
     "Splits the variables into blocks that are independent of each other, and those into modules, "
     "and says how firmly the data support each split.",
     "precisio blocks examples/wine.csv --where cultivar=Barolo -o out",
     {NETWORK_FILES, TABLE_FILES, "report.html", "partitions.csv", "spectrum.csv"},
     false},
    {"compare",
     "TABLE --group COL",
     1,
     "Finds the network that two or more groups share, and the edges in which they differ, at a "
     "stated false discovery rate. With --moderator, finds the edges that change along a number.",
     "precisio compare examples/wine.csv --group cultivar --fdr 0.05 -o out",
     {NETWORK_FILES, TABLE_FILES, "report.html", "differences.csv"},
     false},
    {"stability",
     "TABLE",
     1,
     "Finds the network, and finds it again in subsamples that lack from 5% to 75% of the cases. "
     "Gives how often each edge recurs, and the case-dropping coefficient of the edges and of each "
     "centrality.",
     "precisio stability examples/wine.csv --subsamples 50 -o out",
     {NETWORK_FILES, TABLE_FILES, "stability.csv", "case-dropping.csv"},
     false},
    {"sample",
     "TABLE",
     1,
     "Samples the posterior of the precision matrix, and writes its mean and, with --save-draws, "
     "the draws. --prior-only -p P samples the prior, with no table.",
     "precisio sample examples/wine.csv --prior horseshoe --draws 500 --save-draws -o out",
     {TABLE_FILES, "posterior-precision", "posterior-covariance", "posterior-pcor"},
     false},
    {"solve",
     "COV.csv...",
     SIZE_MAX,
     "Finds the precision matrices that best fit the given covariance matrices, unscaled, under a "
     "lasso penalty, a penalty on their differences, or a pattern of zeros.",
     "precisio solve examples/wine-correlation.csv --lambda 0.2 -o out",
     {NETWORK_FILES},
     false},
    {"simulate",
     "[RESULT]",
     1,
     "Draws a table from a known precision matrix, and writes the truth beside it. That is a "
     "--model, or RESULT: a result's folder, or a file with a matrix or a list of edges.",
     "precisio simulate --model ar2 -p 30 -n 200 -o out",
     {"data.csv", "summary.json"},
     true},
    {"predict",
     "RESULT TABLE",
     2,
     "Applies the model in a result's folder or zip to new rows: how unusual each is, which group "
     "it is "
     "likely from, and what its missing cells may hold. Columns are matched by name.",
     "precisio predict fit examples/wine.csv -o out",
     {"scores.csv", "imputed.csv", "intervals.csv", "summary.json"},
     true},
    {"plan",
     "RESULT -n N1,N2,...",
     1,
     "Says what studies of several sizes would find if RESULT were the truth. That is a pilot's "
     "folder, or a file with a matrix or a list of edges.",
     "precisio plan fit -n 50,200 --repeats 10 -o out",
     {"plan.csv", "summary.json"},
     true},
};

const cli_topic *cli_find_topic(const char *verb)
{
    for (size_t t = 0; t < sizeof TOPICS / sizeof *TOPICS; t++) {
        if (strcmp(TOPICS[t].verb, verb) == 0) {
            return &TOPICS[t];
        }
    }
    return NULL;
}

const precisio_option *cli_find_option(const char *verb, const char *name)
{
    const precisio_option *option = precisio_option_at(verb, 0);
    for (size_t i = 1; option && strcmp(option->name, name) != 0; i++) {
        option = precisio_option_at(verb, i);
    }
    return option;
}

bool cli_fits(const cli_topic *topic)
{
    return topic->most_paths == 1 && !topic->after_fit;
}

bool cli_is_shared(const precisio_option *option)
{
    for (size_t t = 0; t < sizeof TOPICS / sizeof *TOPICS; t++) {
        if (cli_fits(&TOPICS[t]) && cli_find_option(TOPICS[t].verb, option->name) != option) {
            return false;
        }
    }
    return true;
}

const char *cli_usage(const cli_topic *topic, char text[CLI_TEXT_SIZE])
{
    snprintf(text, CLI_TEXT_SIZE, "%s%s-o DIR [OPTION...]", topic->operands,
             topic->operands[0] ? " " : "");
    return text;
}

const char *cli_dashes(const precisio_option *option)
{
    return option->name[1] ? "--" : "-";
}

const char *cli_option_form(const precisio_option *option, char text[CLI_TEXT_SIZE])
{
    snprintf(text, CLI_TEXT_SIZE, "%s%s%s%s%s", option == &CLI_OUTPUT_OPTION ? "-o, " : "",
             cli_dashes(option), option->name, option->argument ? " " : "",
             option->argument ? option->argument : "");
    return text;
}

const char *cli_option_help(const precisio_option *option, char text[CLI_TEXT_SIZE])
{
    if (option->fallback && option->kind != PRECISIO_OPTION_FLAG) {
        snprintf(text, CLI_TEXT_SIZE, "%s (default: %s)", option->help, option->fallback);
    } else {
        snprintf(text, CLI_TEXT_SIZE, "%s", option->help);
    }
    return text;
}
