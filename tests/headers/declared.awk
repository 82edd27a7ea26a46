# Reads clang's dump of the headers and writes a test that calls each device function.
#
# A function that it cannot call blindly (a template, a member, one that never returns) is written
# as a line "// by hand: NAME", which the step looks for in the tests.

function finish(    open, count, types, arguments, i, call) {
    if (name == "" || !on_device || name ~ /^(tex|surf|operator (new|delete))/)
        return
    if (generic || type ~ /noreturn/ || name == "free") {
        if (name !~ /^operator|^__(assert_fail|printf_chk)$/)
            by_hand[name] = 1
        return
    }
    open = index(type, "(")
    count = split(substr(type, open + 1, index(type, ")") - open - 1), types, ", ")
    for (i = 1; i <= count; i++)
        arguments = arguments (i > 1 ? ", " : "") "argument<" types[i] ">(scratch, one)"
    call = "::" name "(" arguments ")"
    # Drivers build many small functions faster than one large one.
    if (calls % 24 == 0)
        printf "%s\n__device__ __noinline__ void part%d(PARAMETERS) {\n", calls ? "}" : "", parts++
    printf "  keep(slots[%d], %s);\n", calls++, type ~ /^void \(/ ? "(" call ", 0)" : call
    called[name] = 1
}

function read_declaration(    head) {
    head = substr($0, 1, index($0, " '") - 1)
    name = match(head, /operator.*$/) ? substr(head, RSTART) : substr(head, match(head, /[^ ]+$/))
    type = substr($0, index($0, " '") + 2)
}

BEGIN { print "// timeout: 300\n#include \"declared.h\"" }

/^[|`]-/ {
    finish()
    name = ""
    on_device = generic = 0
    in_template = /^.-FunctionTemplateDecl/
    in_groups = /^.-NamespaceDecl.* cooperative_groups$/
    if (/^.-FunctionDecl/ && !/ implicit /)
        read_declaration()
}
in_template && /^. .-(Non)?(Template)?Type(Template)?ParmDecl/ && !/ index 0$/ { generic = 1 }
in_template && /^. .-FunctionDecl/ && name == "" { read_declaration() }
/^[| ]*[|`]-CUDADeviceAttr/ && !/Implicit/ { on_device = 1 }
in_groups && /-(FunctionDecl|CXXMethodDecl)/ && !/ implicit / {
    read_declaration()
    if (name !~ /^(__|operator)/)
        by_hand[name] = 1
    name = ""
}

END {
    finish()
    for (i = 0; i < parts; i++) {
        if (i % 16 == 0)
            printf "}\n__global__ void kernel%d(PARAMETERS) {\n", kernels++
        printf "  part%d(slots, scratch, one);\n", i
    }
    printf "}\n\nTEST(every_function_links_and_runs) {\n  run({"
    for (i = 0; i < kernels; i++)
        printf "kernel%d, ", i
    printf "}, %d);\n}\n", calls
    for (name in by_hand)
        if (!(name in called))
            print "// by hand: " name
}
