/* The values of the layer "lake". The last marks sea that must not become a lake. */
#ifndef GRABEN_FLOW_LAKE_H
#define GRABEN_FLOW_LAKE_H

enum { LAKE_NONE, LAKE_SPILLS, LAKE_CLOSED, LAKE_NEVER };

#endif
