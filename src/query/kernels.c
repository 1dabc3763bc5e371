#include "query/shapes.h"
