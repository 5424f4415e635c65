"""The Map: several columns, texts, traces or pictures, as groups, odd rows and predictions.

An *item* is one dot on the map: a row, or a whole series of a long table. Each item becomes a
*vector*, whose numbers are its *features*. A *group* is a cluster that was found, and a *class* is
a value of the user's label column.

Start at `views`, which lists the tabs. Each of these builds on those before it:

vectors/    table -> items -> vectors
models/     what is fitted to vectors: components, t-SNE, oddness, the classifier
results/    the same steps for a study, cached
plots/      charts that several views share
sections/   each view's headline, figures and tables

`description` and `methods` put the steps into words, `record` gives the results as plain values,
and `opening` starts a study. The clustering itself is in `engine.clustering`.
"""
