#include "bench/protocol/channel.h"

#include <errno.h>
#include <math.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    uint64_t text_length, bytes_length;
} Header;

// A kernel's host code can write anything to any descriptor.
#define LONGEST_TEXT (UINT64_C(1) << 30)

static bool send_all(int fd, const char *data, size_t length)
{
    while (length) {
        const ssize_t sent = send(fd, data, length, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        data += MAX(sent, 0);
        length -= (size_t)MAX(sent, 0);
    }
    return true;
}

static bool receive_all(int fd, char *data, size_t length)
{
    while (length) {
        const ssize_t received = read(fd, data, length);
        if (received == 0 || (received < 0 && errno != EINTR))
            return false;
        data += MAX(received, 0);
        length -= (size_t)MAX(received, 0);
    }
    return true;
}

static int append_part(const char *part, size_t length, void *text)
{
    g_string_append_len(text, part, (gssize)length);
    return 0;
}

void message_append(GString *text, const json_t *value)
{
    json_dump_callback(value, append_part, text, JSON_COMPACT);
}

GString *message_text(const json_t *value)
{
    GString *text = g_string_new(NULL);
    message_append(text, value);
    return text;
}

bool channel_send(int fd, const json_t *message, GBytes *bytes)
{
    g_autoptr(GString) text = message_text(message);
    return channel_send_text(fd, text, bytes);
}

bool channel_send_text(int fd, const GString *message, GBytes *bytes)
{
    size_t length = 0;
    const char *data = bytes ? g_bytes_get_data(bytes, &length) : NULL;
    const Header header = {message->len, length};
    return send_all(fd, (const char *)&header, sizeof header) && send_all(fd, message->str, message->len) &&
           send_all(fd, data, length);
}

void channel_record(GString *file, const GString *message, GBytes *bytes)
{
    const Header header = {message->len, bytes ? g_bytes_get_size(bytes) : 0};
    g_string_append(g_string_append_len(file, (const char *)&header, sizeof header), message->str);
    if (header.bytes_length)
        g_string_append_len(file, g_bytes_get_data(bytes, NULL), (gssize)header.bytes_length);
}

json_t *channel_receive(int fd, GBytes **bytes)
{
    Header header = {0};
    if (!receive_all(fd, (char *)&header, sizeof header) || header.text_length > LONGEST_TEXT ||
        (header.bytes_length && !bytes))
        return NULL;
    g_autofree char *text = g_malloc(header.text_length);
    g_autofree char *data = g_malloc(header.bytes_length);
    if (!receive_all(fd, text, header.text_length) || !receive_all(fd, data, header.bytes_length))
        return NULL;
    json_auto_t *message = json_loadb(text, header.text_length, 0, NULL);
    if (!json_is_object(message))
        return NULL;
    if (bytes)
        *bytes = g_bytes_new_take(g_steal_pointer(&data), header.bytes_length);
    return json_incref(message);
}

int64_t member_integer(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

double member_real(const json_t *object, const char *name)
{
    const json_t *member = json_object_get(object, name);
    return json_is_number(member) ? json_number_value(member) : NAN;
}

const char *member_text(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

bool member_flag(const json_t *object, const char *name)
{
    return json_is_true(json_object_get(object, name));
}

json_t *json_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}
