// Student's distribution, for means of a few noisy measurements.
#pragma once

namespace radixrank {

// The t for which it has `confidence` of its mass between -t and t.
double student_t(double confidence, int freedom);

} // namespace radixrank
