<%-- A page behind sign-in. It loads assets/<name>.js and assets/<styles>.css; session.js reveals its content. --%>
@param io.connecta.console.Shell shell
@param String title
@param String name
@param String styles = "console"
@param gg.jte.Content content
@template.frame(shell = shell, title = title, head = @`
  <link rel="stylesheet" href="${shell.base()}/assets/${styles}.css">
  <script type="module" src="${shell.base()}/assets/${name}.js"></script>
`, bar = @`
  <nav aria-label="Pages" hidden>
    @for(String page : java.util.List.of("Connections", "Credentials", "Tokens", "Activity"))
      <a href="${shell.home()}/${page.equals("Connections") ? "" : page.toLowerCase(java.util.Locale.ROOT)}" aria-current="${page.equals(title) ? "page" : null}">${page}</a>
    @endfor
    @if(shell.artifacts())
      <a href="${shell.base()}/artifacts" aria-current="${title.equals("Artifacts") ? "page" : null}">Artifacts</a>
    @endif
  </nav>
  <div id="account" class="row" hidden><span class="muted"></span><button class="quiet" type="button">Sign out</button></div>
`, content = @`
  <noscript><p class="notice warn">These pages need JavaScript.</p></noscript>
  <p id="page-error" class="notice bad" role="alert" hidden></p>
  @template.signIn(shell)
  <div id="page" class="stack" hidden>${content}</div>
  <div id="toast" role="status"></div>
`)
