//! What is known of the packages of Node.js and Python, whatever a manifest says.

use crate::text::is_listed;

/// Of Python 3.11 and later, with the modules that have been taken out since.
const PYTHON_LIBRARY: &str = "abc aifc annotationlib antigravity argparse array ast asynchat \
    asyncio asyncore atexit audioop base64 bdb binascii bisect builtins bz2 cProfile calendar \
    cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall compression \
    concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses \
    dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip \
    enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc \
    genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http \
    idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 \
    linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder \
    msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator \
    optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib \
    poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data \
    pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets \
    select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver \
    spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep \
    struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile \
    termios textwrap this threading time timeit tkinter token tokenize tomllib trace traceback \
    tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid venv \
    warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile \
    zipimport zlib zoneinfo";
/// What a runtime or a host brings with it.
const NODE_LIBRARY: &str = "assert async_hooks buffer child_process cluster console constants \
    crypto dgram diagnostics_channel dns domain events fs http http2 https inspector module net \
    os path perf_hooks process punycode querystring readline repl stream string_decoder sys \
    timers tls trace_events tty url util v8 vm wasi worker_threads zlib bun electron vscode \
    obsidian k6 meteor aws-sdk aws-lambda @aws-sdk @smithy server-only client-only \
    @theme @site @generated @docusaurus @wordpress";
/// Common frameworks depend on these, so they are mostly installed without being asked for.
const BROUGHT_BY_NODE_PACKAGES: &str = "@babel @emotion @expo @radix-ui @react-navigation @vue \
    ajv body-parser bson chalk cookie cors dayjs debug dotenv esbuild express glob graphql jose \
    js-yaml lodash mime mongodb ms nanoid node-fetch postcss prop-types qs react redux reselect \
    immer rollup rxjs semver sharp styled-jsx tslib undici uuid vite vue webpack ws yaml zod";
const BROUGHT_BY_PYTHON_PACKAGES: &str = "aiofiles aiohttp altair annotated_types anyio asgiref \
    attr attrs billiard blinker boto3 botocore bs4 bson certifi cffi chardet charset_normalizer \
    click colorama cryptography dateutil dns docutils dotenv email_validator filelock flask \
    fsspec gotrue greenlet gridfs grpc h11 httpcore httplib2 httpx huggingface_hub idna \
    importlib_metadata importlib_resources itsdangerous jinja2 joblib jsonschema jwt kombu \
    langchain_core langchain_text_splitters langgraph langsmith limits lxml markdown_it \
    markupsafe matplotlib mpl_toolkits multipart networkx numpy oauthlib openai orjson packaging \
    pandas PIL pip pkg_resources platformdirs postgrest prometheus_client prompt_toolkit psutil \
    pyarrow pydantic pydantic_core pydantic_settings pygments pymongo pytz redis referencing \
    regex requests rich safetensors scipy setuptools six sklearn sniffio sqlalchemy \
    sse_starlette starlette sympy tenacity tiktoken tokenizers toml tomli torch tornado tqdm \
    transformers typer typing_extensions urllib3 uvicorn websockets werkzeug wrapt yaml yarl \
    aiosqlite alembic amqp argon2 asyncpg bcrypt cachetools engineio jmespath jsonpatch loguru \
    nacl nest_asyncio numba openpyxl pdfminer plotly psycopg_pool pyparsing soundfile sqlparse \
    storage3 tabulate tzlocal watchdog watchfiles";
/// These come with the program that runs the code.
const PYTHON_HOSTS: &str = "bpy bmesh mathutils gi dbus apt js pyodide machine micropython \
    sublime sublime_plugin gdb lldb rospy rclpy awsglue pyspark";
/// Modules whose distributions have quite another name, each with a part of that name.
const DISTRIBUTIONS: [(&str, &str); 16] = [
    ("cv2", "opencv"),
    ("fitz", "mupdf"),
    ("skimage", "scikit"),
    ("skopt", "scikit"),
    ("MySQLdb", "mysql"),
    ("googleapiclient", "google"),
    ("vertexai", "aiplatform"),
    ("pythoncom", "win32"),
    ("pywintypes", "win32"),
    ("faker", "factory"),
    ("eth_account", "web3"),
    ("eth_utils", "web3"),
    ("hexbytes", "web3"),
    ("solders", "solana"),
    ("keras", "tensorflow"),
    ("wtforms", "wtf"),
];

pub fn is_in_python_library(module: &str) -> bool {
    module.starts_with('_') || is_listed(module, PYTHON_LIBRARY)
}

/// Whether Python code can count on this module without declaring it.
pub fn comes_with_python(module: &str) -> bool {
    is_in_python_library(module)
        || is_listed(module, BROUGHT_BY_PYTHON_PACKAGES)
        || is_listed(module, PYTHON_HOSTS)
}

/// A part of the name under which a module is installed.
pub fn distribution_of(module: &str) -> &str {
    match DISTRIBUTIONS.iter().find(|(name, _)| *name == module) {
        Some((_, distribution)) => distribution,
        None if module.starts_with("win32") => "win32",
        // The modules of one family share their first word, and bring each other along.
        None => module.split('_').next().unwrap_or(module),
    }
}

pub fn comes_with_node(package: &str) -> bool {
    is_listed(scope_or_name(package), NODE_LIBRARY)
}

pub fn is_often_brought_along(package: &str) -> bool {
    is_listed(scope_or_name(package), BROUGHT_BY_NODE_PACKAGES)
}

pub fn scope_or_name(package: &str) -> &str {
    package.split('/').next().unwrap_or(package)
}
