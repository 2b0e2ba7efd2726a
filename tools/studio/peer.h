/* Whose program is at the other end of a connection on loopback. */
#ifndef GRABEN_STUDIO_PEER_H
#define GRABEN_STUDIO_PEER_H

#include <netinet/in.h>
#include <stdbool.h>

/* Whether the socket at `peer`, which is connected to `port` on 127.0.0.1, belongs to this
 * program's account. It is false where the system cannot say. */
bool peer_is_own_account(const struct sockaddr_in *peer, int port);

#endif
