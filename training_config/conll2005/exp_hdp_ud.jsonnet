// Xia et al. 2020, table 6: ExpHDP with UD alone.
local srl = import '../lib/srl.libsonnet';

srl.xia.conll2005.row(explicit=['ud'])
