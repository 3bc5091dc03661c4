// From text to steps, by precedence climbing. The recursion is as deep as the nesting, which is limited.
#include "bench/expr/steps.h"
#include "results/format.h"

typedef struct {
    const char *text;
    Op op;
    int precedence;
} Operator;

static const Operator prefixes[] = {{"+", OP_PLUS, 0}, {"-", OP_NEGATE, 0}, {"!", OP_NOT, 0}, {"~", OP_COMPLEMENT, 0}};

static const Operator infixes[] = {
    {"||", OP_OR, 1},          {"&&", OP_AND, 2},       {"|", OP_BIT_OR, 3},         {"^", OP_BIT_XOR, 4},
    {"&", OP_BIT_AND, 5},      {"==", OP_EQUAL, 6},     {"!=", OP_UNEQUAL, 6},       {"<", OP_LESS, 7},
    {"<=", OP_LESS_EQUAL, 7},  {">", OP_GREATER, 7},    {">=", OP_GREATER_EQUAL, 7}, {"<<", OP_SHIFT_LEFT, 8},
    {">>", OP_SHIFT_RIGHT, 8}, {"+", OP_ADD, 9},        {"-", OP_SUBTRACT, 9},       {"*", OP_MULTIPLY, 10},
    {"/", OP_DIVIDE, 10},      {"%", OP_REMAINDER, 10},
};

static const Operator functions[] = {{"ceil_div", OP_CEIL_DIV, 0}, {"min", OP_MIN, 0},   {"max", OP_MAX, 0},
                                     {"sqrt", OP_SQRT, 0},         {"log2", OP_LOG2, 0}, {"sizeof", OP_SIZEOF, 0}};

static const struct {
    const char *name;
    Value value;
} constants[] = {
    {"true", {.kind = VALUE_BOOL, .integer = 1}},
    {"false", {.kind = VALUE_BOOL}},
    {"nullptr", {.kind = VALUE_POINTER, .buffer = NO_BUFFER}},
    {"NULL", {.kind = VALUE_POINTER, .buffer = NO_BUFFER}},
};

typedef struct {
    const Reader *reader;
    Span rest;
    Expr *expr;
    guint waiting; // Values on the stack after the steps so far.
    int nesting;
} Parser;

static const Operator *operator_find(const Operator *table, size_t count, Span text)
{
    for (size_t i = 0; i < count; i++)
        if (span_is(text, table[i].text))
            return &table[i];
    return NULL;
}
#define OPERATOR_FIND(table, text) operator_find(table, G_N_ELEMENTS(table), text)

static const Value *constant_find(Span text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
        if (span_is(text, constants[i].name))
            return &constants[i].value;
    return NULL;
}

bool expr_reserves(const char *word)
{
    return OPERATOR_FIND(functions, span_of(word)) || constant_find(span_of(word)) || type_find(word);
}

void expr_function_names(GPtrArray *names)
{
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        g_ptr_array_add(names, (char *)functions[i].text);
}

const char *expr_read_name(const Reader *reader, Span *rest)
{
    if (token_peek(*rest).kind != TOKEN_NAME)
        return NULL;
    const Span name = token_next(rest).span;
    Span after = *rest;
    if (!span_is(name, "device") || !token_accept(&after, ".") || token_peek(after).kind != TOKEN_NAME)
        return reader_text(reader, name);
    const Span member = token_next(&after).span;
    *rest = after;
    return pool_keep(reader->pool, g_strdup_printf("device.%.*s", SPAN_FORMAT(member)));
}

static bool emit(Parser *parser, ExprStep step)
{
    g_array_append_val(parser->expr->steps, step);
    parser->waiting = parser->waiting + 1 - op_operands(step.op);
    parser->expr->height = MAX(parser->expr->height, parser->waiting);
    return true;
}

static bool emit_op(Parser *parser, Op op, const char *at)
{
    return emit(parser, (ExprStep){.op = op, .at = at});
}

static bool emit_constant(Parser *parser, Value value, const char *at)
{
    return emit(parser, (ExprStep){.op = OP_CONSTANT, .at = at, .constant = value});
}

static bool expect(Parser *parser, const char *mark, const char *words)
{
    return token_accept(&parser->rest, mark) || reader_expected(parser->reader, parser->rest, words);
}

static bool parse_choice(Parser *parser);
static bool parse_unary(Parser *parser);

static bool parse_nested(Parser *parser, bool (*parse)(Parser *))
{
    if (parser->nesting == EXPR_MOST_NESTING)
        return complain(parser->reader->diagnostics, parser->rest.start,
                        "the expression is nested past the limit of %d levels; name a part of it with 'let'",
                        EXPR_MOST_NESTING);
    parser->nesting++;
    const bool parsed = parse(parser);
    parser->nesting--;
    return parsed;
}

static bool parse_function(Parser *parser, const Operator *function)
{
    const char *at = token_next(&parser->rest).span.start;
    if (!expect(parser, "(", "'(' after a function"))
        return false;
    guint count = 0;
    do {
        if (!parse_nested(parser, parse_choice))
            return false;
        count++;
    } while (token_accept(&parser->rest, ","));
    if (!expect(parser, ")", "')'"))
        return false;
    const guint wanted = op_operands(function->op);
    if (count != wanted)
        return complain(parser->reader->diagnostics, at, "'%s' takes %u argument%s, not %u", function->text, wanted,
                        plural(wanted), count);
    return emit_op(parser, function->op, at);
}

static bool refuse_function(const Parser *parser, Span name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    expr_function_names(names);
    g_ptr_array_add(names, NULL);
    g_autofree char *word = span_copy(name);
    g_autofree char *hint = suggestion(word, (const char *const *)names->pdata);
    if (span_is(name, "dim3"))
        return complain(parser->reader->diagnostics, name.start,
                        "'dim3' belongs between a launch's <<< and >>>; give each of its sizes a 'let'");
    g_autofree char *all = g_strjoinv(", ", (char **)names->pdata);
    return complain(parser->reader->diagnostics, name.start, "unknown function '%s'%s%s", word,
                    *hint ? hint : "; there are ", *hint ? "" : all);
}

// A type or a name. Before parentheses it is a cast, since a name may stand for a type.
static bool parse_name(Parser *parser)
{
    const Span name = token_peek(parser->rest).span;
    const Type *type = type_read(&parser->rest);
    if (type)
        emit_constant(parser, (Value){.kind = VALUE_TYPE, .type = type}, name.start);
    else
        emit(parser,
             (ExprStep){.op = OP_NAME, .at = name.start, .name = expr_read_name(parser->reader, &parser->rest)});
    if (!token_accept(&parser->rest, "("))
        return true;
    if (!parse_nested(parser, parse_choice))
        return false;
    if (!type && span_is(token_peek(parser->rest).span, ","))
        return refuse_function(parser, name);
    return expect(parser, ")", "')'") && emit_op(parser, OP_CAST, name.start);
}

static bool parse_parentheses(Parser *parser)
{
    const char *at = token_next(&parser->rest).span.start;
    Span after = parser->rest;
    token_accept(&after, "const");
    const Type *type = type_read(&after);
    const bool named = type || token_next(&after).kind == TOKEN_NAME;
    Span pointer = after;
    if (named && token_accept(&pointer, "*") && token_accept(&pointer, ")"))
        return complain(parser->reader->diagnostics, at, "a buffer fits any pointer parameter; leave out the cast");
    const bool alone = named && token_accept(&after, ")");
    const Token next = token_peek(after);
    const bool operand = next.kind == TOKEN_NAME || next.kind == TOKEN_NUMBER || span_is(next.span, "(");
    const bool cast = alone && (operand || (type && OPERATOR_FIND(prefixes, next.span)));
    if (!parse_nested(parser, parse_choice) || !expect(parser, ")", "')'"))
        return false;
    return !cast || (parse_nested(parser, parse_unary) && emit_op(parser, OP_CAST, at));
}

static bool parse_unary(Parser *parser)
{
    const Token token = token_peek(parser->rest);
    const char *at = token.span.start;
    const Operator *function = OPERATOR_FIND(functions, token.span);
    const Operator *prefix = OPERATOR_FIND(prefixes, token.span);
    const Value *constant = constant_find(token.span);
    if (function)
        return parse_function(parser, function);
    if (span_is(token.span, "("))
        return parse_parentheses(parser);
    if (token.kind == TOKEN_NAME && !constant)
        return parse_name(parser);
    if (span_is(token.span, "&"))
        return complain(parser->reader->diagnostics, at, "expected a value; write 'x + k' for the address of x[k]");
    if (!prefix && !constant && token.kind != TOKEN_NUMBER)
        return reader_expected(parser->reader, parser->rest, "a value");

    token_next(&parser->rest);
    if (prefix)
        return parse_nested(parser, parse_unary) && emit_op(parser, prefix->op, at);
    if (constant)
        return emit_constant(parser, *constant, at);
    Value number = {0};
    return value_read_number(parser->reader, token.span, &number) && emit_constant(parser, number, at);
}

// Beside a number, ^ was far more likely meant as a power than as C's exclusive or.
static bool check_caret(const Parser *parser, const char *at)
{
    const ExprStep *left = &g_array_index(parser->expr->steps, ExprStep, parser->expr->steps->len - 1);
    const Token right = token_peek(parser->rest);
    if (left->op == OP_CONSTANT && left->constant.kind == VALUE_INTEGER && left->constant.integer == 2)
        return complain(parser->reader->diagnostics, at, "'^' is not a power; write (1 << %.*s)",
                        SPAN_FORMAT(right.span));
    if (left->op == OP_CONSTANT || right.kind == TOKEN_NUMBER)
        return complain(parser->reader->diagnostics, at, "'^' is not a power; multiply it out, as in n * n or 1e6");
    return true;
}

static bool parse_binary(Parser *parser, int least_precedence)
{
    if (!parse_unary(parser))
        return false;
    for (;;) {
        const Token token = token_peek(parser->rest);
        const Operator *infix = OPERATOR_FIND(infixes, token.span);
        if (!infix || infix->precedence < least_precedence)
            return true;
        token_next(&parser->rest);
        if (infix->op == OP_BIT_XOR && !check_caret(parser, token.span.start))
            return false;
        if (!parse_binary(parser, infix->precedence + 1))
            return false;
        emit_op(parser, infix->op, token.span.start);
    }
}

static bool parse_choice(Parser *parser)
{
    if (!parse_binary(parser, 0))
        return false;
    const char *at = token_peek(parser->rest).span.start;
    if (!token_accept(&parser->rest, "?"))
        return true;
    return parse_nested(parser, parse_choice) && expect(parser, ":", "':'") && parse_nested(parser, parse_choice) &&
           emit_op(parser, OP_CHOOSE, at);
}

const Expr *expr_parse(const Reader *reader, Span span)
{
    Parser parser = {.reader = reader, .rest = span, .expr = POOL_NEW(reader->pool, Expr)};
    parser.expr->steps = pool_array(reader->pool, sizeof(ExprStep));
    if (!parse_choice(&parser))
        return NULL;
    if (span_is_empty(parser.rest))
        return parser.expr;
    reader_expected(reader, parser.rest, span_is(token_peek(parser.rest).span, "=") ? "'=='" : "an operator");
    return NULL;
}
