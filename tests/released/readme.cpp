#include "readme.inc"
