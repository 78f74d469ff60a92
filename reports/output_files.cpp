#include "reports/output_files.h"
