#include "studio/peer.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "studio/files.h"
#include "studio/jobs.h"

#ifdef __linux__
enum { LISTINGS = 3 }; /* a listing may skip a socket while others come and go */

/* -1 if it is not listed. A socket that its program has closed is listed as root's, with no inode.
 */
static long owner_in(const char *table, const char *ends) {
    FILE *file = fopen(table, "re");
    long owner = -1;
    for (char line[512]; file && owner < 0 && fgets(line, sizeof line, file);) {
        const char *found = strstr(line, ends);
        unsigned long account, inode;
        if (found &&
            sscanf(found + strlen(ends), "%*x %*x:%*x %*x:%*x %*x %lu %*d %lu", &account, &inode) ==
                2 &&
            inode)
            owner = (long)account;
    }
    if (file)
        fclose(file);
    return owner;
}

bool peer_is_own_account(const struct sockaddr_in *peer, int port) {
    long owner = -1;
    for (int i = 0; i < 2 * LISTINGS && owner < 0; i++) {
        /* Java, for one, reaches 127.0.0.1 through a socket of IPv6. */
        const FileName start = i % 2 ? path_of("%016X%08X", 0, htonl(0xffff)) : path_of("%s", "");
        const FileName ends =
            path_of(": %s%08X:%04X %s%08X:%04X ", start.text, peer->sin_addr.s_addr,
                    ntohs(peer->sin_port), start.text, htonl(INADDR_LOOPBACK), (unsigned)port);
        owner = owner_in(i % 2 ? "/proc/net/tcp6" : "/proc/net/tcp", ends.text);
    }
    /* WSL relays the browser of the Windows account that started it as root. */
    return owner == (long)geteuid() || (owner == 0 && getenv("WSL_DISTRO_NAME"));
}
#else
bool peer_is_own_account(const struct sockaddr_in *peer, int port) {
    char address[INET_ADDRSTRLEN] = "";
    inet_ntop(AF_INET, &peer->sin_addr, address, sizeof address);
    const FileName account = path_of("-u%ld", (long)geteuid()), sockets = path_of("-iTCP:%d", port);
    const FileName ends = path_of("\nn%s:%d->127.0.0.1:%d\n", address, ntohs(peer->sin_port), port);
    Text listing = {0};
    job_ask((const char *[]){"lsof", "-nPa", "-Fn", account.text, sockets.text, NULL}, &listing);
    const bool is_listed = strstr(text_string(&listing), ends.text);
    list_free(&listing);
    return is_listed;
}
#endif
