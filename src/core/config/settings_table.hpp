// The table of settings, and their values as text.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace radixrank {

struct Key {
    const char *name; // as in a config file; the variable is RADIXRANK_ and this in upper case
    bool shared;      // it must be the same on all ranks; otherwise only rank 0's counts
    bool in_file;     // a config file may set it
    const char *summary;
};

const std::vector<Key> &keys();
const Key *find_key(const std::string &name);
std::string variable_of(const std::string &key);

struct Value {
    std::string text;
    std::string source; // for messages: "RADIXRANK_ORDER=1-0" or "job.cfg:3: order"
};

// By key. An empty value counts as unset, and is left out.
using Values = std::map<std::string, Value>;

} // namespace radixrank
