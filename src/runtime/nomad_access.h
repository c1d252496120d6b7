/* How to reach Nomad's agent: the settings, filled in from Nomad's own variables. */
#pragma once

#include "base/text.h"
#include "config/config.h"

/* A workload identity is a token too, and runs to a few KiB. */
#define NOMAD_TOKEN_SIZE 8192

struct nomad_access {
    struct nomad_config settings;
    char ca_directory[CONFIG_TEXT_SIZE];
    char http_auth[CONFIG_TEXT_SIZE];
    char token[NOMAD_TOKEN_SIZE]; /* NOMAD_TOKEN as it was given */
    bool skip_verify;
    bool has_token;
    bool configured; /* the operator gave something, and so expects the API to work */
    bool only_here;  /* the address is NOMAD_ADDR, which is often set to reach any agent at all */

    char shown[NAME_SIZE];             /* the address for messages, with no password */
    char url[CONFIG_TEXT_SIZE];        /* with no slash at its end; "" if the address is bad */
    char socket[CONFIG_TEXT_SIZE];     /* a unix socket's path, or "" */
    char connect_to[CONFIG_TEXT_SIZE]; /* for libcurl, where the URL holds the TLS server name */
};

void nomad_access_init(struct nomad_access *access, const struct nomad_config *config);

/* Reads the token afresh; "" if none is given. On failure, says why without quoting the file. */
bool nomad_access_token(const struct nomad_access *access, char token[static NOMAD_TOKEN_SIZE],
                        char problem[static NAME_SIZE]);

/* Changes when the token's, a certificate's or the key's file does. */
uint32_t nomad_access_stamp(const struct nomad_access *access);

/* Finds the token in a bare file, a shell assignment, or the output of "nomad acl token". */
bool nomad_token_parse(const char *text, char token[static NOMAD_TOKEN_SIZE]);
