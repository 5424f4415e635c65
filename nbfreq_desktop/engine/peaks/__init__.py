"""A smooth density fitted to the counts, and the peaks that are read from it.

`finding` is the way in. It splits the data at very wide gaps, and has a curve fitted to each part
by `stretch`, `levels` or `circle`. Those use the penalised splines of `splines`, with the prior
shapes of `models`, and `detail` adds more where they fall short.
`reading` then finds the peaks in the posterior draws of each `curve`.
`dependence` weighs those peaks again where rows share subjects or follow each other in time.
"""
