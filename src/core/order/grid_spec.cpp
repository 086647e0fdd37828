#include "core/order/grid_spec.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <climits>
#include <cmath>

namespace radixrank {
namespace {

const char *const grid_form = "Write the extents, slowest axis first, as grid:16x8x8. A * takes "
                              "MPI_Dims_create's extent, as in grid:16x*x*.";

class FactorSearch {
public:
    FactorSearch(int number, int count) : divisors_(divisors_of(number)), count_(count) {
        extend(number);
    }

    std::vector<int> largest_first() const { return {best_.rbegin(), best_.rend()}; }

private:
    // The factors ascend, and larger ones are tried first, so of equal ranges the first stays.
    void extend(int rest) {
        const int missing = count_ - count_of(factors_);
        if (missing == 1) {
            const int range = factors_.empty() ? 0 : rest - factors_.front();
            if (best_.empty() || range < best_.back() - best_.front()) {
                best_ = factors_;
                best_.push_back(rest);
            }
            return;
        }
        const int least = factors_.empty() ? 1 : factors_.back();
        for (int i = count_of(divisors_) - 1; i >= 0 && divisors_[i] >= least; i--) {
            const int factor = divisors_[i];
            if (rest % factor != 0 || std::pow(factor, missing) > rest + 0.5)
                continue;
            factors_.push_back(factor);
            extend(rest / factor);
            factors_.pop_back();
        }
    }

    std::vector<int> divisors_;
    int count_;
    std::vector<int> factors_;
    std::vector<int> best_;
};

// Commas and blanks may stand for an x, or beside one.
std::vector<std::string> extent_words(std::string_view text) {
    const std::string_view multiplication_sign = "\xc3\x97";
    std::string plain = replaced(lower(trim(text)), multiplication_sign, "x");
    if (plain.size() >= 2 && ((plain.front() == '[' && plain.back() == ']') ||
                              (plain.front() == '(' && plain.back() == ')')))
        plain = plain.substr(1, plain.size() - 2);
    plain = replaced(plain, ",", " ");
    std::vector<std::string> words;
    for (const auto piece : split(plain, "x")) {
        if (piece.empty())
            throw Error("an extent of the grid is missing.", grid_form);
        for (const auto word : words_of(piece))
            words.emplace_back(word);
    }
    return words;
}

} // namespace

std::vector<int> divisors_of(int number) {
    std::vector<int> divisors;
    for (int divisor = 1; divisor <= number / divisor; divisor++)
        if (number % divisor == 0)
            divisors.push_back(divisor);
    for (int i = count_of(divisors) - 1; i >= 0; i--)
        if (const int partner = number / divisors[i]; partner != divisors[i])
            divisors.push_back(partner);
    return divisors;
}

std::vector<int> balanced_factors(int number, int count) {
    return FactorSearch(number, count).largest_first();
}

GridSpec GridSpec::parse(std::string_view text) {
    const auto words = extent_words(text);
    if (count_of(words) > most_axes)
        throw Error("the grid has " + std::to_string(words.size()) + " axes.",
                    "Use at most " + std::to_string(most_axes) + ".");
    GridSpec grid;
    for (const auto &word : words) {
        if (word == "*") {
            grid.extents_.push_back(open);
            continue;
        }
        if (!all_digits(word))
            throw Error(quote(word) + " is not an extent.", grid_form);
        const auto extent = parse_unsigned(word, INT_MAX / grid.product_);
        if (!extent)
            throw Error("the grid's extents multiply to too large a number.",
                        "A job has at most " + std::to_string(INT_MAX) + " processes.");
        if (*extent == 0)
            throw Error("an extent cannot be 0.", "Write * where MPI_Dims_create takes a 0.");
        grid.extents_.push_back(static_cast<int>(*extent));
        grid.product_ *= grid.extents_.back();
    }
    return grid;
}

bool GridSpec::fits(int ranks) const {
    return contains(extents_, open) ? ranks % product_ == 0 : ranks == product_;
}

std::vector<int> GridSpec::fitted_to(int ranks) const {
    const int stars = static_cast<int>(std::count(extents_.begin(), extents_.end(), open));
    if (!fits(ranks)) {
        const int axes = count_of(extents_);
        throw Error("the grid has " + std::string(stars == 0 ? "" : "a multiple of ") +
                        counted(product_, "rank") + ", but the job or communicator has " +
                        std::to_string(ranks) + ".",
                    "Write the program's extents, which multiply to " + std::to_string(ranks) +
                        ". If it takes them from MPI_Dims_create, write grid:" +
                        join(std::vector<std::string>(axes, "*"), "x") + ", which here is " +
                        join(balanced_factors(ranks, axes), "x") + ".");
    }
    auto extents = extents_;
    if (stars > 0)
        for (const int factor : balanced_factors(ranks / product_, stars))
            *std::find(extents.begin(), extents.end(), open) = factor;
    return extents;
}

} // namespace radixrank
