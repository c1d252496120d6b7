/* Everything that the MIB serves, as one JSON object whose keys are the MIB's names. */
#pragma once

#include <jansson.h>

#include "mib/mib.h"

/* For the caller to json_decref(). NULL if memory ran out. */
json_t *status_json(const struct mib_view *view);
