/* A library that only links CLP. auditwheel follows links but not dlopen, so the wheel's proofs
 * open this, and find CLP's functions through it. */
const char wayfare_clp[] = "CLP";
