// Users' text, made to stay text in another language. Each returns a string that the caller frees, and takes NULL for
// no `text`. The first three also mend invalid UTF-8.
#pragma once

// For a terminal or a log. Control characters, but for tabs and newlines, become U+FFFD.
char *escape_terminal(const char *text);

// For the content or the quoted attributes of XML and HTML. Characters that XML forbids are dropped.
char *escape_markup(const char *text);

// For a table's cell, or the middle of a line. A newline becomes <br>.
char *escape_markdown(const char *text);

// One field, as RFC 4180 has it. Text that a spreadsheet would take for a formula gains a leading apostrophe.
char *escape_csv(const char *text);

// The words of `argv`, which ends with NULL, as one line for a shell. Only those that need it are quoted.
char *escape_command(const char *const *argv);
