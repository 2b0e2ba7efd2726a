/* The layers that rivers and check read. Each call dies on failure. */
#ifndef GRABEN_CLI_INPUTS_WATER_LAYERS_H
#define GRABEN_CLI_INPUTS_WATER_LAYERS_H

#include "cli/pass.h"
#include "world/rivers/ground.h"

WaterGround ground_read(Pass *pass);

#endif
