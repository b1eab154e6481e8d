# docker build --target cpu --tag landwatch:0.1.0 .
# docker build --target gpu --tag landwatch:0.1.0-gpu .
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS dependencies
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PATH=/opt/landwatch/bin:$PATH
WORKDIR /source
COPY pyproject.toml .
COPY deploy/requirements.py .
RUN python -m venv /opt/landwatch && python requirements.py > cpu.txt && pip install -r cpu.txt

# PyTorch's wheels bring their own CUDA libraries, so the node needs only the driver.
FROM dependencies AS gpu-dependencies
RUN python requirements.py gpu > gpu.txt && pip install -r gpu.txt

FROM dependencies AS package
COPY README.md .
COPY contracts contracts
COPY libs libs
COPY services services
RUN pip install --no-deps --prefix /package .

FROM ${BASE} AS runtime
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libexpat1 \
    && rm -r /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /scratch --create-home landwatch
ENV PATH=/opt/landwatch/bin:$PATH TMPDIR=/scratch LANDWATCH_HOST=0.0.0.0 LANDWATCH_PORT=8000 LANDWATCH_MONITOR_PORT=9464
USER 10001:10001
WORKDIR /scratch
EXPOSE 8000 9464
ENTRYPOINT ["landwatch"]

FROM runtime AS gpu
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility HF_HUB_OFFLINE=1
COPY --from=gpu-dependencies /opt/landwatch /opt/landwatch
COPY --from=package /package /opt/landwatch

FROM runtime AS cpu
COPY --from=dependencies /opt/landwatch /opt/landwatch
COPY --from=package /package /opt/landwatch
