// env(name, default): an environment variable, or the default if it is unset or empty.
local variables = std.parseJson(std.extVar('ALLENNLP_ENVIRONMENT'));

function(name, default=error 'Set the environment variable %s.' % name)
  if std.objectHas(variables, name) && variables[name] != '' then variables[name] else default
