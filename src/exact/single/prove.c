#include "exact/single/prove.h"
enum proof_end prove_single(const struct instance *instance, struct solution start, unsigned programmes, const struct proof *proof){(void)instance;(void)start;(void)programmes;(void)proof;return PROOF_GAVE_UP;}
