#pragma once

// The degrees that a body loses to its surroundings in one step, by Newton's law of cooling.
__device__ float heat_loss(float temperature, float ambient, float rate);
