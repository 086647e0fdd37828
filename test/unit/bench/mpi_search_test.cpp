#include "tool/bench/mpi_search.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

// Installations made of empty files. In all paths, @ stands for the folder that holds them.
class MpiSearch : public testing::Test {
protected:
    void SetUp() override {
        add("@/usr/bin/timeout @/usr/bin/env @/usr/bin/srun @/home/script");
        add("@/usr/bin/mpiexec.hydra @/usr/bin/orterun @/usr/bin/opal_wrapper");
        add("@/usr/lib/x86_64-linux-gnu/libmpich.so.12 @/usr/lib/x86_64-linux-gnu/libmpi.so.40");
        link("@/usr/bin/mpiexec.mpich", "mpiexec.hydra");
        link("@/usr/bin/mpiexec.openmpi", "orterun");
        link("@/etc/alternatives/mpiexec", "@/usr/bin/mpiexec.openmpi");
        link("@/usr/bin/mpiexec", "@/etc/alternatives/mpiexec");
        add("@/a/bin/mpiexec @/a/bin/mpicc @/a/lib/libmpi.so.12");
        add("@/b/lib/libmpi.so.40 @/c/lib/libmpi.so.0");
    }

    Words expanded(const std::string &text) const {
        Words words;
        for (const auto word : words_of(text))
            words.push_back(replaced(word, "@", top_));
        return words;
    }

    void add(const std::string &files) const {
        for (const std::filesystem::path file : expanded(files)) {
            create_directories(file.parent_path());
            std::ofstream(file) << "";
            permissions(file, std::filesystem::perms::owner_all);
        }
    }

    void link(const std::string &name, const std::string &target) const {
        const std::filesystem::path path = expanded(name)[0];
        create_directories(path.parent_path());
        std::filesystem::create_symlink(expanded(target)[0], path);
    }

    void set(const std::string &variable, const std::string &value) {
        environment_[variable] = expanded(value)[0];
    }

    std::string found(const std::string &line, const std::string &built_with = "") const {
        const Words libraries =
            likely_mpi_libraries({expanded(line), environment_}, expanded(built_with));
        return replaced(replaced(join(libraries, " "), top_, "@"), "/x86_64-linux-gnu", "");
    }

private:
    Scratch scratch_;
    std::string top_ = std::filesystem::canonical(scratch_.path(""));
    Variables environment_ = {{"PATH", top_ + "/usr/bin"}};
};

TEST_F(MpiSearch, DebiansLaunchersShareAPrefix) {
    EXPECT_EQ(found("mpiexec.mpich -n 4"), "@/usr/lib/libmpich.so.12");
    EXPECT_EQ(found("mpiexec.hydra -n 4"), "@/usr/lib/libmpich.so.12");
    EXPECT_EQ(found("mpiexec.openmpi -n 4"), "@/usr/lib/libmpi.so.40");
    EXPECT_EQ(found("mpiexec -n 4"), "@/usr/lib/libmpi.so.40");
}

TEST_F(MpiSearch, ALaunchersOwnMpiHasNoRival) {
    set("LD_LIBRARY_PATH", "@/b/lib");
    for (const char *line :
         {"@/a/bin/mpiexec -n 4", "timeout -k 5 60 @/a/bin/mpiexec",
          "env X=1 PATH=@/a/bin mpiexec -n 4 @/home/script", "@/home/script @/a/bin/mpiexec"})
        EXPECT_EQ(found(line, "@/b/lib/libmpi.so.40 @/c/lib/libmpi.so.0"), "@/a/lib/libmpi.so.12");
}

TEST_F(MpiSearch, LinksLeadToThePrefix) {
    link("@/b/bin/mpirun", "../../a/bin/mpiexec");
    link("@/linked", "@/a/bin");
    add("@/prrte/bin/prterun");
    link("@/b/bin/mpiexec", "@/prrte/bin/prterun");
    EXPECT_EQ(found("@/b/bin/mpiexec"), "@/b/lib/libmpi.so.40");
    EXPECT_EQ(found("@/b/bin/mpirun"), "@/a/lib/libmpi.so.12");
    EXPECT_EQ(found("@/linked/mpiexec"), "@/a/lib/libmpi.so.12");
}

TEST_F(MpiSearch, OnlyTheMainLibrarysSonameCounts) {
    add("@/d/bin/mpirun @/d/lib/libmpi.so @/d/lib/libmpi.so.12.0.0 @/d/lib/libmpifort.so.12 "
        "@/d/lib/libmpi_cxx.so.40 @/d/lib/libmpi_gtl_cuda.so.0 @/d/lib64/libmpi_abi.so.1");
    EXPECT_EQ(found("@/d/bin/mpirun"), "@/d/lib64/libmpi_abi.so.1");
    add("@/d/lib64/libmpi_gnu_123.so.12");
    EXPECT_EQ(found("@/d/bin/mpirun"), "@/d/lib64/libmpi_gnu_123.so.12");
    add("@/a/lib/release/libmpi.so.12");
    EXPECT_EQ(found("@/a/bin/mpiexec"), "@/a/lib/release/libmpi.so.12 @/a/lib/libmpi.so.12");
}

TEST_F(MpiSearch, OtherLaunchersTakeTheEnvironmentsAndThenTheBuilds) {
    EXPECT_EQ(found("srun -n 4"), "@/usr/lib/libmpi.so.40 @/usr/lib/libmpich.so.12");
    set("PATH", "@/a/bin");
    set("LD_LIBRARY_PATH", "@/absent::@/b/lib");
    EXPECT_EQ(found("@/usr/bin/srun", "@/c/lib/libmpi.so.0 @/b/lib/libmpi.so.40"),
              "@/b/lib/libmpi.so.40 @/a/lib/libmpi.so.12 @/c/lib/libmpi.so.0");
}

TEST_F(MpiSearch, AFoldersNameIsNoPattern) {
    add("@/{x,y}[1]*/bin/mpirun @/{x,y}[1]*/lib/libmpi.so.12");
    EXPECT_EQ(found("@/{x,y}[1]*/bin/mpirun"), "@/{x,y}[1]*/lib/libmpi.so.12");
}

TEST_F(MpiSearch, ABuildForOneMpiAlwaysOffersIt) {
    set("PATH", "@/a/bin");
    EXPECT_EQ(found("mpiexec", "@/c/lib/libmpi.so.0"), "@/a/lib/libmpi.so.12 @/c/lib/libmpi.so.0");
    EXPECT_EQ(found("@/home/script", "@/c/lib/libmpi.so.0"),
              "@/c/lib/libmpi.so.0 @/a/lib/libmpi.so.12");
}

TEST_F(MpiSearch, TheBuildsMpiMayHaveBeenUpdatedOrRemoved) {
    set("PATH", "@/absent");
    EXPECT_EQ(found("@/home/script", "@/c/lib/libmpi.so.0.1.2"), "@/c/lib/libmpi.so.0");
    EXPECT_EQ(found("@/home/script", "@/absent/libmpi.so.12"), "");
}

} // namespace
} // namespace radixrank
