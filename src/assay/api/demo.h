#pragma once

#include <string>

namespace assay {

constexpr const char* kDemoTableName = "churn.csv";

// Customers month by month, as CSV. Calls made after the month's prediction leak the outcome, and
// so does a survey that only some who leave fill in.
std::string demo_table();

// It forbids the calls, and says nothing of the survey.
std::string demo_config();

}  // namespace assay
