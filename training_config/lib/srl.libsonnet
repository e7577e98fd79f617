// Everything that an experiment needs, under one import.
{
  experiment:: import 'experiment.libsonnet',
  methods:: (import 'dependency_methods.libsonnet') + (import 'span_methods.libsonnet'),
  embeddings:: import 'embeddings.libsonnet',
  corpora:: import 'corpora.libsonnet',
  training:: import 'training.libsonnet',
  xia:: import 'xia.libsonnet',
  env:: import 'env.libsonnet',
}
