// ExpHDP's parser for the UD treebank, on its own. It sees the few sentences that recur in the SRL dev
// and test sets, so ExpHDP takes this config, but its archive only with allow_held_out_in_archives.
local srl = import '../lib/srl.libsonnet';

srl.xia.ewt.parser('ud')
