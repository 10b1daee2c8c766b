-- :TypeshadeTiers and :TypeshadeBuild.
return function(test)
  test("the tiers come with their reasons", function(editor)
    editor:run("edit peak.shade.ts | TypeshadeTiers")
    editor:sees("peak  kernel    WebGPU ✗  WebGL2 ✗  CPU ✓")
    editor:sees("WebGPU: a loop is not proved")
    editor:sees("gain  function")
  end)

  test("a build has the bytes of the command line's", function(editor)
    editor:run("edit peak.shade.ts | TypeshadeBuild")
    editor:is_told("wrote dist/shaders/peak.wgsl")
    local expected = vim.system({ "typeshade", "build", "peak.shade.ts" }, { cwd = editor.folder }):wait().stdout
    assert(vim.fn.readblob(editor.folder .. "/dist/shaders/peak.wgsl") == expected)
    editor:run([[TypeshadeBuild! reflect my\ out]])
    editor:is_told("wrote 2 files to my out")
  end)

  test("a build's errors are in the quickfix list until they are fixed", function(editor)
    editor:run("edit loudness.shade.ts | 4substitute/abs/missing/")
    editor:run("TypeshadeBuild")
    editor:is_told("1 error; wrote nothing")
    editor:reaches("map(getqflist(), '[v:val.lnum, v:val.col]')", { { 4, 10 } })
    editor:run("undo | TypeshadeBuild")
    editor:reaches("[getqflist(), winnr('$')]", { {}, 1 })
  end)

  test("a build completes its arguments, and refuses an unknown target", function(editor)
    assert(vim.deep_equal(editor:eval("getcompletion('TypeshadeBuild! g', 'cmdline')"), { "glsl" }))
    assert(vim.deep_equal(editor:eval("getcompletion('TypeshadeBuild js .g', 'cmdline')"), { ".git/" }))
    editor:run("edit peak.shade.ts | TypeshadeBuild dxil")
    editor:is_told("`dxil`")
  end)

  test("a command outside a shader says what one is", function(editor)
    editor:type(":TypeshadeWgsl<CR>")
    editor:is_told("this buffer is no shader")
  end)
end
