#pragma once

static_assert(FROM_BASE, "a usage requirement");
