// Gold trees as an upper bound.
local chen = import 'chen.libsonnet';

{
  systems: {
    [name + '_gold_trees']: chen.system(name, { tree_source: 'gold' })
    for name in ['path_lstm', 'pruning', 'mixture']
  },
  metric: 'arguments',
  tests: chen.tests,
}
