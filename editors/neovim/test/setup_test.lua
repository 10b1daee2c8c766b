-- What works with no configuration, and what a broken set-up says.
return function(test)
  test("the name or the directive makes a shader", function(editor)
    for index, case in ipairs({
      { "typeshade", "", ".shade.ts" },
      { "typeshade", '"use typeshade";' },
      { "typeshade", "\239\187\191// Größe\r\n/* a\r\n * b */\t'use typeshade'\r\nconst a = 1;\r" },
      { "typeshade", ("// licence\n"):rep(300) .. '"use typeshade" // no semicolon' },
      { "typescript", '// "use typeshade";' },
      { "typescript", '/*\n"use typeshade";\n*/' },
      { "typescript", 'const a = 1;\n"use typeshade";' },
      { "typescript", '"use typeshade".length;' },
      { "xml", '<?xml version="1.0"?>' },
    }) do
      local name = index .. (case[3] or ".ts")
      editor:write(name, case[2])
      editor:run("edit " .. name)
      assert(editor:eval("&filetype") == case[1], vim.inspect(case))
    end
  end)

  test("ts_ls serves a file only while it has no directive", function(editor)
    editor:call(function()
      vim.lsp.config("ts_ls", {
        cmd = { "typescript-language-server", "--stdio" },
        filetypes = { "typescript" },
        init_options = { disableAutomaticTypingAcquisition = true },
      })
      vim.lsp.enable("ts_ls")
    end)
    editor:write("plain.ts", "export const half: f32 = 0.5;")
    editor:run("edit plain.ts")
    editor:has_diagnostics({ 2304 })
    editor:type('O"use typeshade";<Esc>:write<CR>')
    editor:has_servers({ "typeshade" })
    editor:has_diagnostics({})
    editor:type("dd:write<CR>")
    editor:has_servers({ "ts_ls" })
    editor:run("edit peak.shade.ts")
    editor:has_diagnostics({ "TS8070" })
    editor:has_servers({ "typeshade" })
  end)

  test("highlighting, comments and indentation are TypeScript's", function(editor)
    editor:run("edit loudness.shade.ts | set shiftwidth=2 expandtab")
    editor:reaches("synIDattr(synID(4, 3, 1), 'name')", "typescriptStatementKeyword")
    editor:type("3Goconst a = 1;<Esc>gcc")
    editor:reaches("getline(4)", "  // const a = 1;")
  end)

  test("Tree-sitter highlights when its parser is installed", function(editor)
    editor:run("set runtimepath+=" .. vim.fn.fnameescape(assert(vim.env.TYPESCRIPT_PARSER_RUNTIME)))
    editor:run("edit loudness.shade.ts")
    editor:screen()
    editor:reaches([[luaeval("vim.treesitter.get_captures_at_pos(0, 2, 0)[1].capture")]], "keyword")
  end)

  test("the health check passes", function(editor)
    editor:run("edit peak.shade.ts")
    editor:has_servers({ "typeshade" })
    editor:run("checkhealth typeshade")
    editor:sees("OK peak.shade.ts: attached")
    editor:sees("OK typeshade ")
    assert(not editor:screen():find("ERROR"))
  end)

  test("a missing server is explained", function(editor)
    editor:run("lua vim.lsp.config('typeshade', { cmd = { 'absent-typeshade', 'lsp' } })")
    editor:run("edit peak.shade.ts")
    editor:is_told("cannot find `absent-typeshade`; see :help typeshade-server")
    editor:run("checkhealth typeshade")
    editor:sees("ERROR cannot find")
  end)

  test("the help's tags are current, and cover each command", function(editor)
    local doc = editor.folder .. "/doc"
    vim.fn.mkdir(doc)
    assert(vim.uv.fs_copyfile(editor.plugin .. "/doc/typeshade.txt", doc .. "/typeshade.txt"))
    editor:run("helptags doc")
    local tags = vim.fn.readfile(editor.plugin .. "/doc/tags")
    assert(vim.deep_equal(tags, vim.fn.readfile(doc .. "/tags")), "run :helptags editors/neovim/doc")
    for _, command in ipairs(editor:eval("getcompletion('Typeshade', 'command')")) do
      editor:run("help :" .. command)
      assert(editor:eval("getline('.')"):find("*:" .. command .. "*", 1, true), command)
    end
  end)
end
