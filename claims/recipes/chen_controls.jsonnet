// The paper's own objective, a pruning that prunes, and a mixture without syntax. Three seeds.
local chen = import 'chen.libsonnet';

{
  systems: {
    mixture_elbo: chen.system('mixture', { objective: 'elbo' }),
    pruning_order_1: chen.system('pruning', { order: 1 }),
    distance_mixture: chen.system('distance_mixture'),
  },
  seeds: [1, 2, 3],
  metric: 'arguments',
  tests: chen.tests,
}
