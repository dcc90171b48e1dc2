#include "json/sax.h"
