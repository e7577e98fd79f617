// Xia et al. 2020, table 2: ExpHDP with PCTB alone.
local srl = import '../lib/srl.libsonnet';

srl.xia.cpb.row(explicit=['pctb'])
