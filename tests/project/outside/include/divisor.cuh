#pragma once

constexpr float divisor = 3;
