# What is hot, libraries included, with no class rewritten? Every figure is an estimate.
include: '.*'
mode: sample
