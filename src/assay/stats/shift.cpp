#include "assay/stats/shift.h"

#include <cmath>

#include "assay/stats/chance.h"

namespace assay {

Shift population_shift(Coded bins, size_t first_rows) {
  const auto first = Coded{bins.codes.first(first_rows), bins.count}.level_sizes();
  const auto second = Coded{bins.codes.subspan(first_rows), bins.count}.level_sizes();
  const auto first_total = static_cast<double>(first_rows);
  const auto second_total = static_cast<double>(bins.codes.size() - first_rows);
  if (first_total == 0 || second_total == 0) return {};
  size_t used = 0;
  for (size_t bin = 0; bin < first.size(); ++bin) used += first[bin] + second[bin] > 0 ? 1 : 0;
  const double added = static_cast<double>(used) / 2;
  double psi = 0;
  double chi_squared = 0;
  for (size_t bin = 0; bin < first.size(); ++bin) {
    const auto in_first = static_cast<double>(first[bin]);
    const auto in_second = static_cast<double>(second[bin]);
    if (in_first + in_second == 0) continue;
    const double before = (in_first + 0.5) / (first_total + added);
    const double after = (in_second + 0.5) / (second_total + added);
    psi += (after - before) * std::log(after / before);
    // The likelihood-ratio form: Pearson's overstates a rare value in a small part.
    const double share = (in_first + in_second) / (first_total + second_total);
    if (in_first > 0) chi_squared += 2 * in_first * std::log(in_first / (share * first_total));
    if (in_second > 0) chi_squared += 2 * in_second * std::log(in_second / (share * second_total));
  }
  return {psi, chi_squared_surprise(chi_squared, used - 1)};
}

}  // namespace assay
