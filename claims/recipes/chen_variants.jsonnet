// The mixture under the objective that the paper writes down, and gold trees as an upper bound.
local chen = import 'chen.libsonnet';

{
  systems: { mixture_elbo: chen.system('mixture', { objective: 'elbo' }) } + {
    [name + '_gold_trees']: chen.system(name, { tree_source: 'gold' })
    for name in ['path_lstm', 'pruning', 'mixture']
  },
  metric: 'arguments',
  tests: chen.tests,
}
