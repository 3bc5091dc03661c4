// Quantities as people read them. Each format_*() returns a string that the caller frees: "-" for NAN.
#pragma once

#include <stddef.h>

char *format_time(double time_ns);               // "4.62 us", "1.20 s"
char *format_bytes(double bytes);                // "48 KiB", "1.5 GiB"
char *format_si(double value, const char *unit); // "2.81 TB/s", "512 M"
char *format_ratio(double ratio);                // "1.02x", "6.9x", "58x"
char *format_number(double value);               // Whole numbers in full, others to three or four digits.
char *format_error(double error);                // In rounding units: "0", "0.031", "2.5", "4120", "1.7e+07"

// The ending of a regular noun that follows this count. It is static.
const char *plural(size_t count);
