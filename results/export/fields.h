// What JSON and CSV both say about a point, under the same names.
#pragma once

#include "results/record.h"

typedef enum { FIELD_TEXT, FIELD_NUMBER, FIELD_BOOL } FieldKind;

// A NULL text, or a number that is not finite, is not known.
typedef struct {
    const char *name;
    FieldKind kind;
    const char *text;
    double number;
} Field;

#define TEXT_FIELD(title, value) ((Field){.name = (title), .kind = FIELD_TEXT, .text = (value)})
#define NUMBER_FIELD(title, value) ((Field){.name = (title), .kind = FIELD_NUMBER, .number = (double)(value)})
#define BOOL_FIELD(title, value) ((Field){.name = (title), .kind = FIELD_BOOL, .number = (value)})

// The first fields name the point, and its parameters belong after them. In CSV, the metrics stand after the first
// FIELDS_BEFORE_METRICS, so that a field that is added at the end moves no column.
enum { NAMING_FIELDS = 2, FIELDS_BEFORE_METRICS = 31, POINT_FIELDS = 33 };

typedef struct {
    Field at[POINT_FIELDS];
} PointFields;

PointFields point_fields(const Run *run, const Point *point);

// Appends a number or a truth value as JSON and CSV both spell it. Returns false, and appends nothing, if it is not
// known.
bool append_value(GString *text, const Field *field);
