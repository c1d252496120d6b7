#include "runtime/nomad_access.h"

#include <ctype.h>
#include <curl/curl.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/figure.h"
#include "base/file.h"

#define TOKEN_FILE_LIMIT ((size_t)64 << 10)
#define BLANKS " \t\r"

/* True if either gave a value. */
static bool fill(char *setting, size_t size, const char *variable)
{
    const char *value = getenv(variable);

    if (!*setting && value)
        text_format(setting, size, "%s", value);
    return *setting;
}

#define FILL(setting, variable) fill(setting, sizeof(setting), variable)

static bool get_part(CURLU *url, CURLUPart part, unsigned flags, char *out, size_t size)
{
    char *text = NULL;
    bool got =
        curl_url_get(url, part, &text, flags) == CURLUE_OK && text_format(out, size, "%s", text);

    curl_free(text);
    return got;
}

/* libcurl checks the certificate against the URL's host, so the server name takes its place. */
static bool use_server_name(struct nomad_access *access, CURLU *url)
{
    char host[NAME_SIZE], port[8];

    return get_part(url, CURLUPART_HOST, 0, host, sizeof host) &&
           get_part(url, CURLUPART_PORT, CURLU_DEFAULT_PORT, port, sizeof port) &&
           text_format(access->connect_to, sizeof access->connect_to, "::%s:%s", host, port) &&
           curl_url_set(url, CURLUPART_HOST, access->settings.tls_server_name, 0) == CURLUE_OK;
}

static void parse_url(struct nomad_access *access, const char *text)
{
    bool tls = strncasecmp(text, "https://", 8) == 0;
    CURLU *url = curl_url();

    if (!(tls || strncasecmp(text, "http://", 7) == 0) ||
        curl_url_set(url, CURLUPART_URL, text, 0) != CURLUE_OK ||
        (tls && *access->settings.tls_server_name && !use_server_name(access, url)) ||
        !get_part(url, CURLUPART_URL, 0, access->url, sizeof access->url))
        access->url[0] = '\0';
    for (size_t end = strlen(access->url); end && access->url[end - 1] == '/'; end--)
        access->url[end - 1] = '\0';
    curl_url_cleanup(url);
}

static void parse_address(struct nomad_access *access, bool tls)
{
    const char *address = *access->settings.address ? access->settings.address : "127.0.0.1:4646";
    const char *socket = *address == '/' ? address : text_after(address, "unix:");
    const char *host = strstr(address, "://");
    char url[CONFIG_TEXT_SIZE];

    if (socket) {
        socket += text_after(socket, "//") ? 2 : 0;
        text_format(access->socket, sizeof access->socket, "%s", socket);
        text_format(access->shown, sizeof access->shown, "unix://%s", socket);
        parse_url(access, *socket ? "http://localhost" : "");
        return;
    }
    text_format(url, sizeof url, "%s%s", host ? "" : tls ? "https://" : "http://", address);
    parse_url(access, url);
    host = strstr(url, "://") + 3;
    const char *at_sign = strrchr(host, '@');
    text_format(access->shown, sizeof access->shown, "%.*s%s", (int)(host - url), url,
                at_sign ? at_sign + 1 : host);
}

void nomad_access_init(struct nomad_access *access, const struct nomad_config *config)
{
    struct nomad_config *settings = &access->settings;
    char skip_verify[8] = "";
    bool tls = false;

    *access = (struct nomad_access){.settings = *config};
    tls |= FILL(settings->ca_file, "NOMAD_CACERT");
    tls |= FILL(access->ca_directory, "NOMAD_CAPATH");
    tls |= FILL(settings->cert_file, "NOMAD_CLIENT_CERT");
    tls |= FILL(settings->key_file, "NOMAD_CLIENT_KEY");
    tls |= FILL(settings->tls_server_name, "NOMAD_TLS_SERVER_NAME");
    FILL(access->http_auth, "NOMAD_HTTP_AUTH");
    access->skip_verify = FILL(skip_verify, "NOMAD_SKIP_VERIFY") && strchr("1tT", *skip_verify);
    access->has_token = *settings->token_file || FILL(access->token, "NOMAD_TOKEN");
    access->only_here = !*settings->address && FILL(settings->address, "NOMAD_ADDR");
    access->configured = *settings->address || access->has_token || tls;
    parse_address(access, tls);
}

/* Copies a word that may be quoted, and returns what follows it; NULL if there is none. */
static const char *read_word(const char *text, char token[static NOMAD_TOKEN_SIZE])
{
    size_t length = 0;

    text += strspn(text, BLANKS "\"'");
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("-_.~+/", text[length])))
        length++;
    if (!length || !text_format(token, NOMAD_TOKEN_SIZE, "%.*s", (int)length, text))
        return NULL;
    return text + length + strspn(text + length, BLANKS "\"'");
}

/* What follows a token's label on this line, or NULL. */
static const char *after_label(const char *line, size_t length)
{
    static const char *const labels[] = {"Secret ID", "\"SecretID\"", "NOMAD_TOKEN",
                                         "X-Nomad-Token"};

    for (size_t i = 0; i < LENGTH(labels); i++) {
        const char *at = memmem(line, length, labels[i], strlen(labels[i]));

        if (!at)
            continue;
        at += strlen(labels[i]);
        at += strspn(at, BLANKS);
        if (*at == '=' || *at == ':')
            return at + 1;
    }
    return NULL;
}

bool nomad_token_parse(const char *text, char token[static NOMAD_TOKEN_SIZE])
{
    const char *bare = NULL;
    size_t lines = 0;

    text += text_after(text, "\xEF\xBB\xBF") ? 3 : 0;
    for (size_t length; *(text += strspn(text, BLANKS "\n")); text += length) {
        length = strcspn(text, "\n");
        if (*text == '#')
            continue;
        const char *labelled = after_label(text, length);
        if (labelled)
            return read_word(labelled, token);
        bare = text;
        lines++;
    }
    const char *rest = lines == 1 ? read_word(bare, token) : NULL;
    return rest && (!*rest || *rest == '\n' || *rest == '#');
}

bool nomad_access_token(const struct nomad_access *access, char token[static NOMAD_TOKEN_SIZE],
                        char problem[static NAME_SIZE])
{
    const char *path = access->settings.token_file;
    struct sysroot from;

    if (!*path) {
        token[0] = '\0';
        text_format(problem, NAME_SIZE, "NOMAD_TOKEN does not hold a token");
        return !access->has_token || nomad_token_parse(access->token, token);
    }
    char *text = sysroot_open(&from, *path == '/' ? NULL : ".")
                     ? file_slurp(&from, TOKEN_FILE_LIMIT, NULL, "%s", path)
                     : NULL;
    text_format(problem, NAME_SIZE, "can't read a token from token-file: %s",
                text ? "it should hold the token's secret id" : strerror(errno));
    bool found = text && nomad_token_parse(text, token);
    sysroot_close(&from);
    free(text);
    return found;
}

uint32_t nomad_access_stamp(const struct nomad_access *access)
{
    const struct nomad_config *settings = &access->settings;
    const char *paths[] = {settings->token_file, settings->ca_file, settings->cert_file,
                           settings->key_file};
    uint32_t stamp = 0;

    for (size_t i = 0; i < LENGTH(paths); i++) {
        struct stat file;
        char facts[128];

        if (!*paths[i] || stat(paths[i], &file) != 0)
            continue;
        text_format(facts, sizeof facts, "%u %ju %jd %ld", stamp, (uintmax_t)file.st_ino,
                    (intmax_t)file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
        stamp = text_fnv1a(facts);
    }
    return stamp;
}
