// ExpHDP with both treebanks.
local srl = import '../lib/srl.libsonnet';

srl.xia.conll2005.row(explicit=['ptb', 'ud'])
