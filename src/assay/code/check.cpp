#include "assay/code/check.h"
