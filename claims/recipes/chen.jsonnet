// Chen et al., figures 4 and 6 and table 2: six methods, three seeds.
local chen = import 'chen.libsonnet';

{
  systems: { [name]: chen.system(name) for name in ['transformer', 'multitask', 'lisa', 'path_lstm', 'pruning', 'mixture'] },
  baseline: 'transformer',
  seeds: [1, 2, 3],
  metric: 'arguments',
  tests: chen.tests,
}
