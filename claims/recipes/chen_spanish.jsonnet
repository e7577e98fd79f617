// Chen et al., figure 5: three methods on AnCora's dependency roles, three seeds.
local chen = import 'chen.libsonnet';

{
  systems: { [name + '_es']: chen.spanish(name) for name in ['transformer', 'multitask', 'mixture'] },
  baseline: 'transformer_es',
  seeds: [1, 2, 3],
  metric: 'arguments',
  tests: chen.spanish_tests,
}
