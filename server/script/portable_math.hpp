// Elementary functions that give the same bits on every CPU, which the C library's do not.
// They are series in double-double arithmetic, and use only operations that IEEE 754 defines exactly.
#pragma once

namespace npcsim::script::portable {

// Beyond 2^40 radians, an angle is repeatable but not accurate.
double sin(double angle);
double cos(double angle);
double tan(double angle);
double atan2(double y, double x);
double asin(double sine);
double acos(double cosine);
double exp(double x);
double log(double x);
double log(double x, double base);
double pow(double base, double exponent);

}  // namespace npcsim::script::portable
